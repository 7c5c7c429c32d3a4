"""Any tool's files to stored records, for `add`."""
