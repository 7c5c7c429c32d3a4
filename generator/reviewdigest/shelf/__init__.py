"""From the records in files to the papers that the site shows, each with its reviews in order."""
