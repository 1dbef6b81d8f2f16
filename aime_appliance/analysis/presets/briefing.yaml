# One person informs others: a status report, an announcement, a voice note.
conversation: true
count: 3
notes: |-
  Briefing:
  {text}

  Write TOPIC: and two to four words on what this part is about. Then list the {count} pieces of news that a listener must know: results, figures, dates and what changes. Each is one short, plain sentence. Write in {language}.
sections:
  key_points:
    heading: {en: News and figures, de: Neuigkeiten und Zahlen, ru: Новости и цифры}
  decisions:
    heading: {en: What changes, de: Was sich ändert, ru: Что меняется}
    cue: change
  todos:
    heading: {en: Next steps, de: Nächste Schritte, ru: Следующие шаги}
