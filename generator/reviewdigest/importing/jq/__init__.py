"""The filters of `add --jq`: running one, and offering one for JSON that is not understood."""
