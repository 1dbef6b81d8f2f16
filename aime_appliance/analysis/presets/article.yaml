# A text or a talk that argues something.
count: 3
notes: |-
  Text:
  {text}

  Write TOPIC: and two to four words on what this part is about. Then list the {count} main claims, findings or recommendations of its author, each as one short, plain sentence in the text's terms. Write in {language}.
sections:
  key_points:
    heading: {en: Claims and findings, de: Aussagen und Befunde, ru: Тезисы и результаты}
  decisions:
    heading: {en: Conclusions, de: Schlussfolgerungen, ru: Выводы}
    cue: conclusion
  todos:
    heading: {en: Recommendations, de: Empfehlungen, ru: Рекомендации}
    cue: advice
  open_questions:
    heading: {en: Limits and open questions, de: Grenzen und offene Fragen, ru: Ограничения и открытые вопросы}
    cue: limitation
