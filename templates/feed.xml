<?xml version="1.0" encoding="utf-8"?>
{% set verdict = verdict_slug and site.knows(verdict_slug) and site.verdict(verdict_slug) %}
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ language.tag }}">
  <id>{{ path | feed_id }}</id>
  <title>{% if subject %}{{ _("%(site)s: %(subject)s", site=site.title, subject=verdict.label if verdict else subject) }}{% else %}{{ site.title }}{% endif %}</title>
  <subtitle>{{ site.description }}</subtitle>
  <updated>{{ updated | timestamp }}</updated>
  <author><name>{{ site.title }}</name></author>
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
    <content type="html">{% filter forceescape %}<div lang="{{ language.tag }}" dir="{{ language.direction }}">{{ blurb(paper) }}</div>{% endfilter %}</content>
  </entry>
  {% endfor %}
  {% endblock %}
</feed>
