# A specification, a design or a report on a system.
count: 4
notes: |-
  Text:
  {text}

  Write TOPIC: and two to four words on what this part is about. Then list the {count} details that an engineer needs most: values with their units, design choices, requirements and known faults. Each is one short, plain sentence that names its component. Write in {language}.
sections:
  key_points:
    heading: {en: Specifications, de: Technische Angaben, ru: Характеристики}
  decisions:
    heading: {en: Design choices, de: Entwurfsentscheidungen, ru: Проектные решения}
    cue: design
  todos:
    heading: {en: Requirements, de: Anforderungen, ru: Требования}
    cue: requirement
  open_questions:
    heading: {en: Problems and risks, de: Probleme und Risiken, ru: Проблемы и риски}
    cue: risk
