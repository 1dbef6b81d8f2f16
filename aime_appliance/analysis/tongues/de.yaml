name: German (auf Deutsch)
empty: >
  aber ach alle allen alles als also am an auch auf aus bei beim bin bis bist bitte da dabei dafür damit danke dann
  daran darauf darüber das dass davon dazu dem den denen denke denn der des die dies diese diesem diesen dieser dieses
  doch dort du durch eben eigentlich ein eine einem einen einer eines einfach er es etwa etwas euch für ganz genau gibt
  glaube gut hab habe haben halt hat hatte hatten hier hm ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im immer in ins
  ist ja jemand jeder jetzt kann kannst kein keine keinen klar können könnte könnten mal man mehr mein meine mich mir mit muss müssen
  na nach nein nicht noch nun nur ob oder okay schon sehr sei sein seine seinen seiner sich sie sind so soll sollen
  sollte sollten sowie um und uns unser unsere unseren unserer unter vielleicht vom von vor war waren was weil welche
  wenn wer werde werden wie wieder will wir wird wo wollen worden wurde wurden würde zu zum zur äh ähm über
wording: >
  abstimmung antrag aufgabe bericht beschluss beschließen beschlossen besprechung besprochen debatte diskussion
  diskutieren entscheiden entschieden entscheidung ergebnis erstellen frage gruppe klären meeting offen plan planen
  planung protokoll prüfen prüfung punkt redner schicken senden sitzung sprecher stand team teilnehmende teilnehmer
  thema themen treffen vereinbaren vorbereiten vorschlag vorschlagen ziel zudem außerdem
generic: anforderung projekt
calendar: >
  montag dienstag mittwoch donnerstag freitag samstag sonntag januar februar märz april mai juni juli august
  september oktober november dezember heute morgen übermorgen gestern
measures: prozent euro dollar cent dutzend hälfte doppelt hunderte tausende million milliarde
signs: {"%": Prozent, "€": Euro, "$": Dollar}
trial: test hallo hört hören mikrofon aufnahme läuft probe
opposites:
  - steigen steigt gestiegen stieg erhöhen erhöht wachsen gewachsen höher / sinken sinkt gesunken sank senken gesenkt fallen gefallen niedriger
  - billig günstig / teuer teurer
  - früher / später
  - angenommen annehmen / abgelehnt ablehnen
  - kaufen gekauft / verkaufen verkauft
phrases:
  proposed: "Vorschlag: {what}"
  covered: "Die Themen waren: {topics}."
  presented: "{who} sprach zum Thema „{topic}“."
cues:
  filler: ä+h+m*|ö+h+m*|h?mm+|mhm
  negation: nicht|kein\w*|nie|niemals|niemand|nichts|ohne|abgelehnt|dagegen
  settled: |
    (?:wir haben|haben wir) (?:[\w-]+ ){0,12}(?:beschlossen|entschieden)|(?:ist|sind|wird|damit|so) (?:[\w-]+ ){0,4}(?:beschlossen|entschieden)(?! worden)|
    ^(?:beschlossen|entschieden)|(?:wir beschließen|beschließen wir)(?=[,:]| hiermit| also| d(?:ie|en|as) )|wir entscheiden uns|(?:der|unser) beschluss (?:ist|lautet)|(?:beschluss|entscheidung):|die entscheidung (?:ist|lautet|steht)|
    geeinigt|sind (?:wir )?uns einig|vereinbart|abgemacht|festgelegt|(?:ist|sind|damit) (?:[\w-]+ ){0,25}(?:angenommen|abgelehnt|genehmigt|überwiesen)|es bleibt (?:da)?bei
  claim: beschlossen|beschließt|beschloss|entschieden|entschied|geeinigt|einigte|vereinbart|angenommen|genehmigt
  resolve: wir (?:werden|nehmen|machen|verschieben|wechseln)|(?:nehmen|machen|verschieben) wir
  hedge: |
    vielleicht|eventuell|möglicherweise|könnten?|wie wäre|was wäre|schlage\w*|schlägt|vorschlag\w*|vorgeschlagen|sollten|sollen wir|idee|würden?|fordern?|fordert|ob
  assent: einverstanden|abgemacht|gute idee|machen wir (?:so|das)|so machen wir|klingt gut|passt|keine einwände|bin dafür
  acceptance: |
    ^(?:ja|klar|gerne?|okay|ok|natürlich|sicher|gut|in ordnung)|mache? ich|ich (?:mache|übernehme|kümmere)
  refusal: |
    ^(?:nein|nee)|zu (?:teuer|riskant)|lieber nicht|bin dagegen|keine gute idee|auf keinen fall|machen wir nicht|kommt nicht in ?frage|geht nicht
  reversal: |
    stattdessen|statt|anstatt|doch (?:nicht|kein\w*|lieber|erst)|nun doch|planänderung|revidier\w+|zurückgenommen|nehmen .{0,40} zurück|nicht mehr|korrektur|hinfällig|aufgehoben|ändern|kommando zurück|vergesst|umentschieden
  own_task: |
    ich \w+e(?= (?:\w+ ){0,8}bis )|ich (?:werde|übernehme|kümmere|schicke|sende|schreibe|mache|erstelle|prüfe|kläre|rufe|bereite|besorge|bestelle|organisiere|muss|buche|frage .{0,30} (?:an|nach))|
    (?:werde|übernehme|kümmere|schicke|sende|schreibe|mache?|erstelle|prüfe|kläre|erledige) ich
  your_task: (?:kannst|könntest|würdest|übernimmst|machst) du|(?:können|könnten|würden|übernehmen) sie|(?<!ich )bitte(?= \w)|du (?:übernimmst|kümmerst|machst|schickst)
  task: aufgabe:|to-?dos?|jemand (?:muss|sollte)|wir müssen noch|muss noch
  named_task: (?:wird|soll|muss|übernimmt|kümmert sich|schickt|sendet|schreibt|macht|erstellt|prüft|klärt|bereitet|bestellt|organisiert|ist zuständig)
  work: |
    (?:schick|send|schreib|erstell|prüf|klär|bestell|kümmer|buch|organisier|aktualisier|erledig|besorg|recherchier)(?:e?t|e?n|e|st)|übern(?:immt|immst|ehmen?)|vorbereiten|bereitet?|anrufen|zuständig
  deadline: |
    bis(?: zum| zur| spätestens)?
  left_open: |
    offene[rn]? (?:frage|punkt)|(?:frage|punkt|thema) (?:\w+ ){0,4}offen|das (?:ist|bleibt) offen|noch (?:offen|unklar|ungeklärt)|offen (?:ist|bleibt)|(?:unklar|nicht (?:klar|entschieden|geklärt)), (?:ob|wer|wie|wann)|wissen (?:wir )?noch nicht
  amount: prozent|euro|dollar|\d+ ?[%€]
  in_meeting: |
    ich (?:werde|mache) (?:\w+ ){0,3}(?:anfangen|zeigen|sagen|erklären|kurz)|ich rufe .{0,80} auf|das wort|handzeichen|nächste folie|fangen wir an|
    hört ihr|(?:hören|sehen) sie|zum (?:schluss|ende) kommen|kommen sie .{0,20}zum (?:schluss|ende)|platz (?:zu )?nehmen|zwischenfrage
  unresolved: |
    offene[rn]? (?:frage|punkt)|(?:noch|bleibt|ist) offen|offen (?:ist|bleibt)|unklar|(?:noch )?nicht (?:klar|sicher|entschieden|geklärt)|wei(?:ß|ss) (?:ich )?(?:noch )?nicht|wissen (?:wir )?(?:noch )?nicht|die frage ist
  small_talk: |
    (?:dein|euer|ihr|schönes|letztes|mein) wochenende|das wetter|regnet|mittagessen|kaffee|wie geht(?:'s| es)|guten morgen|fußball|(?:dein|euer|mein|schönen) urlaub|bis dann|tschüss|grillen|wandern
  due: |
    (?:(?:nächsten|kommenden|diesen) )?(?:montag|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag)|(?<!guten )(?:über)?morgen|heute(?: abend| nachmittag)?|
    (?:nächste[nr]?|kommende[nr]?|diese[nr]?) (?:woche|monat|sitzung|treffen)|ende (?:der woche|des (?:monats|jahres|quartals)|MONTH)|(?:monats|jahres)ende|
    (?:\d{1,2}\.|\w+ten) MONTH|\d{1,2}\.\d{1,2}\.(?:\d{2,4})?|in \w+ (?:tagen|wochen)|(?<=bis )MONTH
  choice: |
    (?:wir (?:nehmen|verschieben|wechseln|kaufen|streichen|behalten|verzichten|verwenden|nutzen|setzen auf|bleiben bei))|(?:nehmen|verschieben|wechseln|kaufen|streichen|behalten|verzichten|verwenden|nutzen|bleiben) wir
  wish: |
    wir (?:sollten|müssen|brauchen)|(?:sollten|müssen|brauchen) wir|lasst? uns
  proposal: |
    könnten|sollten|wie wäre|was wäre|schlage|vorschlag|sollen wir|lasst? uns|vielleicht
  condition: |
    wenn|falls|sofern|ob|zum beispiel|angenommen,
  reservation: wenn|falls|sofern|wahrscheinlich|vermutlich
  leaning: ^ich|(?:diese|solche)[mnrs]? (?!jahr|woche|monat|quartal)\w+
  procedure: |
    besprech\w+|diskutier\w+|reden|sprechen|anschauen|ansehen|pause|tagesordnung\w*|zur kenntnis|ernst|weiter|uns
  reason: weil|da|sonst|dass|was|warum|wie
  outcome: wird|werden|beschlossen|entschieden|geeinigt|vereinbart|angenommen|abgelehnt
  afterthought: |
    (?<=\w), (?:um|weil|da|was|wodurch)
  addition: (?<=\w), (?:aber|sowie|während|wobei|insbesondere|einschließlich)(?= )
  poll: einverstanden|sind wir uns einig|oder\?
  floated: ich (?:denke|finde|glaube)|sollte
  request: (?:kannst|könntest|würdest|übernimmst|machst) du|(?:können|könnten|würden|übernehmen) sie|bitte|du (?:übernimmst|kümmerst|schickst)
  empty_note: ^\w+:(?= )
  since: weil|da
  housekeeping: mittagessen|pause|das wort|redezeit
  vague: du|dir|dich|was sie|ich will|lieber? \w+,|^(?:das heißt|diese\w?)
  yeah: |
    ^(?:ja|genau|stimmt|klar|richtig)
  objection: |
    ^(?:(?:ja|na ja|gut),? )*(?:aber|allerdings|wobei)|^ich wei(?:ß|ss) nicht
  we: |
    wir|unser\w*
  undoing: |
    doch (?:nicht|kein\w*|lieber|erst)|nun doch|planänderung|revidier\w+|zurückgenommen|korrektur|hinfällig|kommando zurück|vergesst|umentschieden
  pronoun: |
    ^(?:(?:und|aber|also|ja|gut),? )*(?:es|er|sie|dies|damit|dafür|davon|dabei|dazu|deshalb|weil|oder)|^das (?:ist|wird|war|hat|kostet|sind|bleibt|machen|müssen|haben)|(?:das|es|dies|so)(?=[,.?!])|
    (?:ist|wird) (?:damit )?(?:der|die) (?:antrag|beschlussempfehlung|gesetzentwurf)|^(?:der|die) (?:antrag|beschlussempfehlung|gesetzentwurf|überweisung\w*) ist
  about_the_text: |
    letzten? zeile|(?:das|im) (?:gespräch|transkript)|der sprecher
  about_the_notes: (?:die|den) notizen
  unit: |
    prozen|euro|dollar|cent|tag|woch|monat|jahr|stund|minut
  next_topic: |
    nächste[rns]? (?:punkt|thema|redner\w*)|kommen wir zu\w?|wir kommen zu\w?|tagesordnungspunkt|noch (?:etwas|ein punkt)
  leisure: |
    strand|familie|meiner? frau|mein(?:em)? mann|kindern?|park|see|kino|berge|garten|freunden?|zu ?hause|tee|kuchen
  handing_out: |
    nächsten? (?:treffen|sitzung|schritte|mal)|aufgaben?|to-?dos?|wer (?:macht|übernimmt)
  doing: |
    mach\w+|schau\w+|überleg\w+|arbeit\w+
  lead_in: |
    ^(?:(?:also|ja|gut|okay|und|na ja|moment(?=,)),? )+
  change: |
    ab (?:sofort|dem|jetzt|MONTH)|künftig|nicht mehr|neue regel\w*|ändert sich
  conclusion: |
    fazit|schlussfolgerung\w*|daher|folglich|somit|zusammenfassend|(?:ergebnisse|daten) zeigen|daraus folgt
  advice: |
    empf(?:ehl|ohl|iehl)\w+|sollten?|raten
  limitation: |
    einschränkung\w*|weitere forschung|bleibt (?:offen|unklar)|offene frage|unklar|unbekannt
  design: |
    gewählt|wir (?:verwenden|nutzen)|anstelle|statt|basiert auf
  requirement: |
    muss|müssen|erforderlich|erfordert|darf (?:\w+ ){0,5}nicht
  risk: |
    risik\w+|fehler\w*|ausf[aä]ll\w*|abst[uü]rz\w*|stürzt|überhitz\w+|bekannte\w? problem\w*
  engineering: |
    \d+ ?(?:[kmg](?:b|hz)|ms|mm|v|ma|w|°c|bit|byte)|api|protokoll|schnittstelle\w?|modul\w?|server|datenbank|firmware|sensor\w*|spannung|treiber
  warning: |
    ^(?:niemals|nie|achtung|vorsicht|warnung)|auf keinen fall|achten sie|achte darauf|vermeide\w*
  step: |
    ^(?:zuerst|zunächst|danach|anschließend|zum schluss|schritt \w+)|^(?:dann |jetzt |nun )?\w+en sie|
    ^(?:dann |jetzt |nun )?(?:öffne|klicke?|drücke?|wähle|gib|nimm|stecke?|drehe?|fülle?|warte|speichere|installiere|schalte|ziehe?)
  trouble: |
    (?:wenn|falls) (?:\w+ ){1,6}nicht|fehlermeldung
month: januar|februar|märz|april|mai|juni|juli|august|september|oktober|november|dezember
