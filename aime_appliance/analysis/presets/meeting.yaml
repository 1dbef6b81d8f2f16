# People talk and decide. Code finds the decisions, to-dos and open questions; the model notes the facts.
conversation: true
count: 3
notes: |-
  Transcript:
  {text}

  Write TOPIC: and two to four words on what this part is about. Then list its {count} most important results, each as one plain sentence of at most 15 words in the speakers' terms: what they settled on, or else facts and figures. Write in {language}.
