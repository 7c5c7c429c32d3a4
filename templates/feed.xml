<?xml version="1.0" encoding="utf-8"?>
{% if verdict_slug and site.knows(verdict_slug) %}
{% set name = site.verdict(verdict_slug).label %}
{% else %}
{% set name = _("Scores only") if verdict_slug == "scores-only" else subject %}
{% endif %}
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ language.tag }}">
  <id>{{ path | feed_id }}</id>
  <title>{{ _("%(site)s: %(subject)s", site=site.title, subject=name) if subject else site.title }}</title>
  <subtitle>{{ site.description }}</subtitle>
  <updated>{{ updated | timestamp }}</updated>
  <author><name>{{ site.title }}</name></author>
  {% if site.licence %}
  <rights>{{ _("Reviews are under %(link)s%(licence)s%(end)s, unless they name another licence.", licence=site.licence.name, link="", end="") }}</rights>
  {% endif %}
  <link rel="self" type="application/atom+xml" href="{{ site.base_url }}/{{ path }}"/>
  <link rel="alternate" type="text/html" href="{{ site.base_url }}/{{ page }}"/>
  {% block entries %}
  {% from "components/blurb.html" import blurb %}
  {% for one in papers %}
  {% set paper = one | view %}
  <entry>
    <link href="{{ paper.url }}"/>
    <id>{{ paper.feed_id }}</id>
    <title>{{ paper.page_title }}</title>
    {% if paper.created %}
    <published>{{ paper.created | timestamp }}</published>
    {% endif %}
    <updated>{{ one.updated | timestamp }}</updated>
    {% for badge in paper.badges if badge.slug %}
    <category term="{{ badge.slug }}" label="{{ badge.label }}"/>
    {% endfor %}
    <summary>{{ paper.description }}</summary>
    {% set rights = paper | licences %}
    {% if rights %}
    <rights>{{ rights | map(attribute="name") | join(", ") }}</rights>
    {% endif %}
    {% for licence in rights if licence.url and rights | length == 1 %}
    <link rel="license" href="{{ licence.url }}"/>
    {% endfor %}
    <content type="html">
      {%- filter forceescape %}<div lang="{{ language.tag }}" dir="{{ language.direction }}">{{ blurb(*(paper | feed_blurb)) }}</div>{% endfilter -%}
    </content>
  </entry>
  {% endfor %}
  {% endblock %}
</feed>
