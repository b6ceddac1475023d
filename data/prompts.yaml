dataset: reviews
templates:
  5b1f0c52-7a0e-4d39-9c55-0d6f3f1a8e01: !Template
    answer_choices: pos ||| neg ||| neu
    id: 5b1f0c52-7a0e-4d39-9c55-0d6f3f1a8e01
    jinja: |-
      {% if text %}
      Here is a review of {{ product }}:

      {{ text | trim }}

      Is it {{ answer_choices | join(", ") }}?
      |||
      {{ label }}
      {% endif %}
    metadata: !TemplateMetadata
      choices_in_prompt: true
      languages:
      - en
      metrics:
      - Accuracy
      original_task: true
    name: sentiment
    reference: ''
  a7c4e9d0-31b8-4f62-8a17-6e2b9c5d4f02: !Template
    answer_choices: null
    id: a7c4e9d0-31b8-4f62-8a17-6e2b9c5d4f02
    jinja: '{% if text %}{{ text }} How many stars, from 1 to 5? ||| {{ stars }}{% endif %}'
    metadata: !TemplateMetadata
      choices_in_prompt: false
      languages:
      - en
      metrics:
      - Other
      original_task: false
    name: stars
    reference: ''
