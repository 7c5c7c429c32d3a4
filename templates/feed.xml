<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en">
  <id>{{ site.base_url }}/{{ path }}</id>
  <title>{{ site.title }}{{ ": " ~ subject if subject }}</title>
  <subtitle>{{ site.description }}</subtitle>
  <updated>{{ updated | timestamp }}</updated>
  <author><name>{{ site.title }}</name></author>
  <link rel="self" type="application/atom+xml" href="{{ site.base_url }}/{{ path }}"/>
  <link rel="alternate" type="text/html" href="{{ site.base_url }}/{{ page }}"/>
  {% for entry in excerpts %}
  {{ entry }}
  {% endfor %}
</feed>
