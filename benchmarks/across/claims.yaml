# Model-written and model-labelled claims, for measuring only. No prompt or rule has been tried on them.
documents/paper-two-column.pdf:
  supports:
    - S2ORC contains 81.1M academic papers in English.
    - Structured full text is available for 8.1M open access papers.
    - S2ORC aggregates papers from hundreds of publishers and digital archives.
  contradicts:
    - S2ORC is a corpus of 18.1M English-language academic papers.
    - Citations are not linked to bibliography entries.
    - S2ORC is the smallest publicly available collection of machine-readable academic text.
  inconclusive:
    - Building S2ORC cost two million dollars.
meetings/ami-IS1003b.txt:
  supports:
    - 75 percent of the users find most remote controls ugly.
    - Only ten percent of the buttons are actually used.
    - Remote controls often get lost in the room.
  contradicts:
    - Forty percent of users would spend more money if remote controls were not so ugly.
    - Remote controls are never lost in the room.
    - Ninety percent of the buttons are actually used.
  inconclusive:
    - The remote control will be assembled in Vietnam.
    - The project manager owns a sailing boat.
meetings/de-bundestag-19-122-top24.txt:
  supports:
    - Der Investitionsrückstand der Kommunen liegt bei 138 Milliarden Euro.
    - Der Bund hat 5 Milliarden Euro für den DigitalPakt Schule bereitgestellt.
    - Viele Kommunen sind überschuldet.
    - Das neue Fördersystem bündelt 22 Förderprogramme.
    - Die Grundsteuerreform wurde letzte Woche beschlossen.
  contradicts:
    - Jährlich fließen 9,5 Milliarden Euro an deutsche Landwirte.
    - Im Fördersystem werden 6 Förderprogramme aus 22 Ministerien zusammengefasst.
    - Die Schere zwischen armen und reichen Kommunen geht nicht weiter auseinander.
    - Seit Rot-Rot-Grün in Thüringen regiert, werden mehr Mittel abgerufen.
    - Die Finanzlage vieler Städte und Gemeinden ist hervorragend.
  inconclusive:
    - Die Kommunen geben ihr Geld vor allem für Opernhäuser aus.
    - Oliver Wittke hat Medizin studiert.
    - Der Rhein entspringt in der Schweiz.
documents/ru-gdp-tables.pdf:
  supports:
    - Япония входит в число мировых лидеров по ВВП.
    - Есть несколько методов расчета ВВП.
  contradicts:
    - Личный труд на себя берется в расчет.
    - ВВП выражает стоимость товаров, произведенных в стране за пять лет.
  inconclusive:
    - Инфляция в Аргентине превысила 50 процентов.
meetings/ru-kremlin-52916.txt:
  supports:
    - В Англии есть проекты, которые прослеживают тысячи семей.
    - Грантовое финансирование не решает проблему стабильности.
    - Теперь можно расшифровывать целые геномы отдельных людей.
  contradicts:
    - Есть коллектив из 610 человек, представляющий все области современной науки.
    - Грантовое финансирование решает проблему стабильности.
  inconclusive:
    - Геном пшеницы расшифровали в Австралии.
    - Школьники в «Сириусе» изучают японский язык.
