"""From files to reviews. No other package knows the JSON's field names."""
