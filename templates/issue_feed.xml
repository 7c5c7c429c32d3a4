{% extends "feed.xml" %}
{% set subject = _("Issues") %}
{% block entries %}
{% from "components/blurb.html" import issue_body, issue_title %}
{% for issue, items in issues %}
<entry>
  <link href="{{ site.base_url }}/{{ urls.issue(issue.week) }}"/>
  <id>{{ urls.issue(issue.week) | feed_id }}</id>
  <title>{{ issue_title(issue) }}</title>
  <updated>{{ issue.updated | timestamp }}</updated>
  <content type="html">
    {%- filter forceescape %}<div lang="{{ language.tag }}" dir="{{ language.direction }}">{{ issue_body(issue, items) }}</div>{% endfilter -%}
  </content>
</entry>
{% endfor %}
{% endblock %}
