# Someone shows how a thing is done.
count: 6
notes: |-
  Tutorial:
  {text}

  Write TOPIC: and two to four words on what this part teaches. Then list, in order, up to {count} steps and warnings that a learner must follow, each as one short command in the text's terms. Write in {language}.
sections:
  key_points:
    heading: {en: Background, de: Hintergrund, ru: Пояснения}
  decisions:
    heading: {en: Warnings, de: Warnungen, ru: Предостережения}
    cue: warning
  todos:
    heading: {en: Steps, de: Schritte, ru: Шаги}
    cue: step
  open_questions:
    heading: {en: If it does not work, de: Wenn es nicht klappt, ru: Если не получается}
    cue: trouble
