# Model-written and model-labelled claims. They were measured once; then their errors changed some rules.
documents/scrum-guide-2020.pdf:
  supports:
    - A Scrum Team usually has 10 or fewer people.
    - Nobody but the Product Owner can cancel a Sprint.
    - Sprints last one month or less.
    - The Product Owner is a single person.
    - The Scrum Master is accountable for how effective the Scrum Team is.
    - The Product Owner may delegate the ordering of the Product Backlog to others.
  contradicts:
    - A Scrum Team typically has 20 or fewer people.
    - The Product Owner is a committee.
    - Only the Scrum Master has the authority to cancel the Sprint.
    - A Scrum Team is divided into sub-teams.
    - Smaller teams communicate worse and are less productive.
  inconclusive:
    - The Scrum Master earns more than the Developers.
    - Most Scrum Teams use Jira to manage the Product Backlog.
    - The Danube flows through ten countries.
meetings/de-bundestag-19-122-top24.txt:
  supports:
    - Für die Aussprache sind 60 Minuten vorgesehen.
    - Vor allem junge Menschen wandern aus den ländlichen Räumen ab.
    - Zehntausende Landwirte haben Anfang der Woche demonstriert.
    - Die Landwirte sind mit Treckern in die Großstädte gefahren.
    - Die Abwanderung führt zu einer Überalterung auf dem Land.
  contradicts:
    - Für die Aussprache sind 90 Minuten vorgesehen.
    - Anfang der Woche gab es keine Demonstrationen von Landwirten.
    - Den Antrag der Abgeordneten Enrico Komning und Tino Chrupalla hat die Fraktion der SPD eingebracht.
    - Vor allem alte Menschen wandern aus den ländlichen Räumen ab.
    - Die Landwirte sind mit dem Zug in die Großstädte gefahren.
  inconclusive:
    - Der Milchpreis ist in Dänemark um 12 Prozent gestiegen.
    - Stefan Keuter besitzt einen Bauernhof in Bayern.
    - Die Zugspitze ist der höchste Berg Deutschlands.
meetings/ru-kremlin-52916.txt:
  supports:
    - Больше половины сотрудников созданных лабораторий составляют исследователи до 35 лет.
    - Программа мегагрантов рассчитана до 2020 года.
    - Почти три тысячи молодых специалистов получили опыт работы с лучшими учёными мира.
    - Советский Союз был научной сверхдержавой.
    - В 90-е годы произошла массовая утечка мозгов.
  contradicts:
    - Программа рассчитана на период до 2030 года.
    - Более половины сотрудников созданных лабораторий – исследователи старше 60 лет.
    - Советский Союз не был научной сверхдержавой.
    - По публикационной активности страна находится в первой десятке.
    - Любой грант – это долгосрочное финансирование.
  inconclusive:
    - Лаборатории закупают оборудование в основном в Бразилии.
    - Каждый аспирант получает бесплатный проездной билет.
    - Байкал – самое глубокое озеро в мире.
