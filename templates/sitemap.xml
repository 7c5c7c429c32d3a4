<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  {% set base = site.base_url | escape %}
  {# Paths and dates are made of letters, digits and dashes, and escaping so many would be slow. #}
  {% autoescape false %}
  {% for address, changed in addresses %}
  <url><loc>{{ base }}/{{ address }}</loc>{% if changed %}<lastmod>{{ changed }}</lastmod>{% endif %}</url>
  {% endfor %}
  {% endautoescape %}
</urlset>
