# Model-written and model-labelled claims about other sources, for trying prompts and rules.
documents/federal-register-three-column.pdf:
  supports:
    - Comments on the proposed AD are due by September 21, 2020.
    - The proposed AD would require new flight control computer software.
    - The proposed AD covers fewer airplanes than the superseded AD.
    - The FAA wants to replace AD 2018–23–51.
  contradicts:
    - The FAA must receive comments by October 21, 2020.
    - The proposed AD would apply to a wider set of airplanes than the superseded AD.
    - The agency has determined that no final corrective action is necessary.
    - AD 2018–23–51 applies to all Airbus Model 737–8 airplanes.
  inconclusive:
    - The flight control computer software is written in Ada.
    - Boeing sold 300 airplanes to Lufthansa.
meetings/de-bundestag-19-122-top26.txt:
  supports:
    - In den Bundesbehörden gibt es zu wenige Ostdeutsche in Spitzenpositionen.
    - Die Linke fordert eine Ostquote.
    - Ein Umzug der Behörden nach Berlin würde hohe Kosten verursachen.
  contradicts:
    - Es gibt keine Defizite bei der Verteilung von Bundesbehörden in den neuen Ländern.
    - Die Linke verweist für die Ostquote auf Artikel 63 des Grundgesetzes.
    - Die Linke beantragt die Umsiedlung aller Bundesministerien von Berlin nach Bonn.
    - Neu zu bauen und umzuziehen würde geringe Kosten verursachen.
  inconclusive:
    - Die Bundesministerien in Bonn heizen mit Erdgas.
    - Christian Hirte spielt Klavier.
meetings/ru-kremlin-57376.txt:
  supports:
    - Система межбюджетных отношений недостаточно эффективна.
    - Совет законодателей может усилить координацию работы.
    - Предлагается рассчитывать модельные бюджеты по целевым показателям.
  contradicts:
    - Работа по инвентаризации полномочий не ведётся.
    - Предлагается установить правило «трёх ключей» при введении льгот по федеральным налогам.
    - Сегодня требуется жёсткое, устаревшее законодательство.
  inconclusive:
    - Совет законодателей заседает каждую субботу.
    - Модельные бюджеты придумали в Канаде.
