{# Feed readers load no stylesheet, so formulas go in as plain text. #}
<entry>
  <link href="{{ view.url }}"/>
  <id>{{ view.permanent_id }}</id>
  <title>{{ view.page_title }}</title>
  <updated>{{ review.created | timestamp }}</updated>
  <category term="{{ view.verdict.slug }}" label="{{ view.verdict.label }}"/>
  <summary>{{ view.description }}</summary>
  <content type="html">{% filter forceescape %}
    <p><b>The paper claims:</b> {{ view.plain_claim }}</p>
    <p><b>Verdict:</b> {{ view.verdict.label }}{% if review.confidence %} ({{ review.confidence }} confidence){% endif %}</p>
    {% if review.finding %}
    <p><b>The review finds:</b> {{ view.plain_finding }}</p>
    {% endif %}
    {% if view.note %}
    <p><b>Editor’s note:</b> {{ view.writer.plain_prose(view.note) }}</p>
    {% endif %}
    <p>{% if view.title %}<i>{{ view.plain_title }}</i> · {% endif %}{% if view.short_authors %}{{ view.short_authors | plain }} · {% endif %}arXiv:{{ view.versioned_id }}</p>
    <p>Machine review{% if view.models %} by {{ view.models }}{% endif %}. Not peer review.</p>
  {% endfilter %}</content>
</entry>
