# A task of lm-evaluation-harness, for reviews.csv.
task: review_sentiment
test_split: test
fewshot_split: test
output_type: multiple_choice
description: "Say how each buyer feels.\n\n"
doc_to_text: "Review: {{ text | string | truncate(40) }}\nFeeling:"
doc_to_choice: [pos, neu, neg]
doc_to_target: label
metric_list:
  - metric: acc
