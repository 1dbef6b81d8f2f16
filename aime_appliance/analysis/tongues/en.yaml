# What code knows about English. Lists are words; cues are regular expressions, matched as
# whole words in lower case, with their line breaks removed.
name: English
empty: >
  a about actually after again ah all already also alright am an and any anything anyway are aren't around as at
  basically be because been before being bit both but by can can't cannot could couldn't did didn't do does doesn't
  doing don't done each else even for from get gets getting go goes going gonna good got gotta great guess had has
  hasn't have haven't having he he's her here him his hmm how huh i i'd i'll i'm i've if in into is isn't it it'll
  it's its just kay kind know let let's like lot may maybe me mean might mm more much must my need needs no not now
  of off oh ok okay on one only or other our out over own please pretty probably quite rather really right said say
  see shall she she's should shouldn't so some somebody someone everyone everybody nobody something sort still stuff such sure than thank thanks that that'd
  that'll that's the their them then there there's these they they'll they're they've thing things think this those
  though through to too uh um up us very wanna want was wasn't way we we'd we'll we're we've well were what what's
  when where whether which while who why will with won't would wouldn't yeah yep yes yet you you'd you'll you're
  you've your
# Words that minutes may use although nobody said them.
wording: >
  add additionally address agree aim approve arrange ask assign begin check choose clarify complete concern conclude
  confirm consider contact continue cover create current decide decision define deliver determine develop discuss
  discussion due ensure expect explain explore finalize find finish focus follow group handle identify implement
  include investigate involve issue keep look main make meeting member mention minutes must new note open overview
  participant people plan potential prepare present propose proposal provide regard remain report require research
  review schedule send set share several speaker start status suggest summary take task team topic update use
  various work write
# Too common to tell what a text is about.
generic: >
  additional advanced affect allow appeal approach aspect available base basic benefit cause challenge common consideration
  crucial currently design desire detail device different eliminate emphasize enable enhance essential exclude feature
  final finance function functionality further future general given highlight idea importance important improve
  incorporate indicate initial integrate intend item key lead limit likely maintain majority multiple necessary offer
  option order overall part possible prefer preference primary prioritize priority process product project purpose
  reduce relate remove requirement reschedule result select settle show significant simple specific strategy
  technology total type user various
calendar: >
  monday tuesday wednesday thursday friday saturday sunday january february march april may june july august september
  october november december today tomorrow yesterday tonight
# Like dates, these must be in the evidence itself.
measures: percent euro dollar pound cent dozen half double twice hundred thousand million billion day week month year hour
signs: {"%": percent, "€": euro, "$": dollar, "£": pound}
trial: test testing check hello hear microphone mic recording working
# Pairs of word lists: a note may not use one side where only the other was said.
opposites:
  - rise rose risen increase grow grew raise higher gain / fall fell fallen decrease drop decline reduce lower shrink cut
  - cheap cheaper / expensive costly
  - early earlier before / late later after
  - accept approve / reject refuse
  - buy bought / sell sold
  - easy simple / hard difficult
  - large larger big bigger maximum / small smaller minimum
rewrites:
  without_tics:
    "^D(ecided|iscussed) (?=[a-z])": 'We d\1 '
    "^A(greed|cknowledged) (?=[a-z])": 'We a\1 '
    "^The (?:notes|text|transcript) (?:cover|discuss)(?:e?s|ed)? ": "The meeting covered "
    "^Considered (?=[a-z])": "We considered "
    "^(?:Found|Noted) that ": ""
    "^(?:It was s|S)uggested that we": "We"
    "^It was (agreed|decided) ": 'We \1 '
    "^The decision was made to ": "We decided to "
    "^They (discuss|consider) ": 'We \1ed '
    "^(?:We|They|The (?:team|group)) (decide|agree)[ds]? ": 'We \1d '
    "^(?:We|They) (?:note|acknowledge|recognize)d? that ": ""
    "^(?:Meeting )?[Dd]iscussi(?:on (?:of|on|about)|ng) ": ""
    "^The (?:meeting|conversation) concludes with the decision to ": "We decided to "
  # Code proves that it was decided or proposed. The model checks only what.
  as_content:
    "^We (?:have )?(?:decided|agreed|opted|chose) not to ": "We will not "
    "^We (?:have )?(?:decided|agreed|opted|chose) to ": "We will "
    "^We (?:decided|agreed) that ": ""
    "^Proposed: (?=.* should )": ""
    "^Proposed: ": "Someone suggests: "
  as_a_topic:
    "(?i)^the speakers? \\w+ (?:about )?": ""
    "(?i)^(?:(?:meeting|discussion|presentation)s? ?)+(?:(?:to|on|of|about|for) |[-:] )?": ""
    "(?i) (?:meeting|discussion|presentation)s?(?: [-:].*|$)": ""
  as_a_wish:
    "^not (?:to )?": "do not "
    "\\bwill\\b": should
    "\\bwon't\\b": should not
  as_a_resolution:
    "^We should ": "We will "
    "(?i)^(?:we(?:'ll| will|(?:'re| are)(?: just| definitely)? (?:going to|gonna))|let's)(?: just| definitely)? ": "We will "
    "(?i)^we(?: won't|(?:'re| are) not (?:going to|gonna)) ": "We will not "
    "(?i)^we're ": "We are "
    "(?i)^we've ": "We have "
    "\\bgonna\\b": going to
    " (?:then|now|too|directly|though)$": ""
phrases:
  proposed: "Proposed: {what}"
  covered: "The meeting covered {topics}."
  presented: "{who} spoke about {topic}."
  role: "The {who}"
  task: "work on {what}"
cues:
  filler: u+[mh]+|e+rm?|m+-?h+m+|uh-huh|h?mm+
  negation: not|\w+n't|never|cannot|no(?= \w)|nobody|nothing|without|against|reject\w*|ruled? out
  settled: |
    (?<!be )(?<!you )(?<!\bi )decided(?! (?:on )?(?:what|how|which|yet))|(?:the|our|final|a new) decision(?: is|:)|decision:|(?:we|they)(?:'ve| have| all|'re| are)* (?:agreed?|in agreement)|
    (?:it's|it is|it was|that's|that is) (?:agreed|settled|final)|^agreed|we(?:'ll| will|'re going|'re gonna| are going)(?: to)?(?: just)? (?:go|stick) (?:with|for)|
    we(?:'re| are) going (?:with|for)|let's (?:just )?(?:go|stick) (?:with|for)|(?:is|was|been|are) (?:approved|adopted|resolved)|we (?:approve|chose)|we(?:'ve| have) (?:approved|chosen)|voted to
  claim: opted|consensus|decided|decision|agreed|approved|adopted|chose|chosen|resolved
  resolve: we(?:'ll| will| won't|'re going| are going|'re not| are not)|let's
  hedge: |
    maybe|perhaps|might|could|possibly|what about|how about|what if|why (?:don't|not)|suggest\w*|propos\w+|i wonder|
    if we|should we|shall we|we should|idea|consider\w*|whether|i'd like to|would|option
  assent: |
    agreed|i agree|sounds good|good idea|let's do (?:it|that)|fine (?:by|with) me|works for me|deal|so be it|no objections?|go for it
  acceptance: |
    ^(?:yes|yeah|yep|sure|okay|ok|of course|will do|no problem|fine|certainly|alright|all right)|i(?:'ll| will| can)
  refusal: |
    ^(?:no|nope|nah)(?! (?:problem|objection|worries))|i(?: am|'m) against|we will not|i disagree|i don't think (?:so|we|that)|too (?:expensive|risky|costly)|rather not|let's not|
    (?:bad|not a good) idea|can't (?:afford|do)|we won't|we(?:'re| are) not (?:going|doing)|rejected|turned down|out of the question
  reversal: |
    instead|after all|scrap (?:that|the)|change of plans?|chang\w+ (?:our|my|that|the) (?:minds?|decision|plan)|revers\w+|no longer|
    on second thoughts?|revis\w+|take that back|cancel\w*|forget (?:that|the|what)|overturn\w*|is off|correction|replaces?
  own_task: |
    i(?:'ll| will| shall|'m going to|'m gonna| am going to| have to| need to| must)(?! (?:ask (?:you|the)|be honest))|i can (?:do|take|send|handle|write|ask|check|get)|leave (?:it|that) (?:to|with) me
  your_task: |
    (?<!what )(?<!how )(?<!why )(?<!where )(?:can|could|would|will) you|if you (?:could|can)|please(?! (?:take|have|help|sit|go|come|feel|continue)\b)|
    you(?: two| guys| both| all)?(?:'ll| will|(?:'re| are) (?:going to|gonna)| need to| have to)|i(?:'d like| would like| want| need|(?:'ll| will) ask) (?:you(?: guys| two)?(?: to)?|the (?:\w+ ){1,4}?to)|your (?:job|task)
  task: action items?|to-?dos?|(?:someone|somebody) (?:needs|has|should|must)|we (?:still )?(?:need|have) to|needs? to be|will be working|(?:is|are) (?:going to|gonna) (?:be )?work\w*
  named_task: |
    (?:(?<=\w)'ll|will|(?:(?:is|are) )?gonna|(?:is|are) going to|is to|should|needs to|has to|have to|takes|is responsible|owns)
  work: |
    send|writ(?:e|ing)|prepar(?:e|ing)|check|call|draft|book|order|update|review|ask|contact|organi[sz]e|arrange|finish|fix|work(?:ing)? (?:\w+ )?(?:on|together)|look(?:ing)? (?:\w+ )?into|take care|summari[sz]e|handle|
    set up|follow up|schedule|e-?mail|test|find out|figure out|responsible|research|investigate|(?:take|have) a look at|publish|post|type up|come up with|put (?:\w+ ){0,2}(?:minutes|together)
  deadline: by|until|before
  doer: |
    ^(?:[\w'-]+,? ){0,4}?(?:(?:can|could|would) you(?: please)?|(?<=\w )(?:will|is to|should|needs? to|is going to))(?! not| be\b)|^i(?:'ll|'m going to|'m gonna)(?! not| be\b)|^please
  lead_in: |
    ^(?:(?:so|and|but|then|well|okay|ok|yeah|yes|right|alright|oh|now|i mean|you know),? )+
  common_noun: |
    ^\w{4,}(?:tion|ment|ness)s?$
  left_open: |
    open (?:question|issue|point)|(?:question|issue|point) (?:(?:is|remains|stays) )?(?:still )?open|(?:not|\w+n't) (?:yet )?(?:decided?|clear|know yet)(?: yet)? (?:whether|if|how|who|when)|
    we(?:'re| are| have|'ve)(?: still)? (?:not(?: yet)? |un)decided|we (?:do not|don't) (?:yet )?know (?:whether|if|how much)|to be decided|(?:still|remains) (?:unclear|undecided)|the question is,? (?:whether|if|do|how)
  amount: percent|per cent|euros?|dollars?|pounds?|\d+ ?[%€]|[$€£]\d+
  money: euros?|dollars?|pounds?|\d+ ?€|[$€£]\d+
  statement_of_a_sum: |
    ^(?:the|our) (?:[\w-]+ ){1,4}(?:is|are|was|will|should|must|has|have|needs?|costs?|comes?) .*(?:euros?|dollars?|pounds?|€|\d)|
    ^we(?:'\w+)? (?:\w+ ){0,3}(?:sell|charge|spend|spent|pay|paid|afford|aim|make a profit)\w* .*(?:euros?|dollars?|pounds?|€|\d)
  vague: i (?:think|guess|mean|thought|don't know)|you know|(?:kind|sort) of|whatever|stuff|or something
  in_meeting: |
    (?:i|we)(?:'ll| will|'m going to|'m gonna) (?:just |now |first |quickly |shortly |briefly )*(?:plug|click|press|finish up|start|begin|show|say|talk|tell|explain|go (?:first|next|through|over|on|back)|draw|hand|open|skip|move on|be (?:quick|brief|honest))|
    (?:can|could) you (?:all )?(?:hear|see|repeat|go (?:back|to)|tell (?:us|me)|explain)|the follow\w* (?:things|tasks)|next slide|write (?:\w+ )?down|(?:review|read|go over) (?:what we|the minutes)|ask for \w+ presentations|what i'm|let's (?:start|begin|get started|move on|see|say|wrap|go on)
  unresolved: |
    open (?:question|issue|point)|(?:still|remains?|stays?|leave (?:it|that)) open|not (?:yet )?(?:sure|clear|decided)|unclear|undecided|(?:don't|do not) know|
    (?:haven't|have not) (?:yet )?decided|to be decided|nobody knows|(?:need|have) to (?:decide|figure|find out)|the question is|whether
  small_talk: |
    (?:your|nice|good|great|last|my|lovely) (?:weekend|holidays?|vacation)|the weather|raining|sunny|lunch|coffee|how are you|good morning|football|
    the (?:game|match) (?:last|on|yesterday)|see you|traffic (?:was|this)|my (?:car|dog|cat|kids)|barbecue|pizza|hiking
  due: |
    (?:(?:this|next) )?(?:mon|tues|wednes|thurs|fri|satur|sun)day(?: (?:morning|afternoon|evening))?|tomorrow(?: (?:morning|afternoon))?|tonight|today|this (?:afternoon|evening|week|month)|
    (?:the )?next (?:week|month|meeting|quarter)|(?:the )?end of (?:the |this |next )?(?:day|week|month|quarter|year|MONTH)|
    (?:the )?(?:twenty[- ]|thirty[- ])?\w+(?:st|nd|rd|th) of MONTH|\d{1,2}(?:st|nd|rd|th)? MONTH|MONTH (?:the )?(?:\d{1,2}(?:st|nd|rd|th)?|(?:twenty[- ])?(?:first|second|third|\w+th))|
    (?:with)?in \w+ (?:days?|weeks?)|(?<=by )(?:MONTH|noon)|\d{4}-\d\d-\d\d
  crutch: |
    (?<!do )(?<!if )(?<!as )(?<!let )(?<!did )you know(?! (?:the answer|about|of))|i mean|(?<!what )(?<!this )(?<!that )(?<!some )(?<!a )(?<!any )(?<!the )(?<!which )(?<!every )(?:sort|kind) of|
    sorta|kinda|basically|(?<=, )like(?=,)|'kay
  broken_off: |
    (?<![Pp]lan )[b-df-hj-np-tvwyz]|[eou]|th|sh|wh|ch
  choice: |
    (?:we(?:'ll| will| won't| shall|(?:'re| are)(?: not| just| only| definitely)? (?:going to|gonna))|let's)(?: not| just| only| definitely| also| now)*(?: be)?[ ]
    (?:us(?:e|ing)|keep|skip|drop|scrap|leave|stick|forget|include|incorporate|take|choose|pick|buy|hire|rent|sell(?:ing)?|launch|switch|move the|postpone|cancel|focus|aim|target|get rid|make (?:it|the|them)|go (?:with|for)|do the|(?:just )?have an?|put|add)|
    we(?:'re| are)(?: not| just| only| now)? (?:going (?:for|with)|using|keeping|sticking|dropping|leaving|including|selling|aiming|targeting|switching|focusing|moving the|cancelling|having)|
    we (?:don't|do not|won't) (?:need|want)|we can (?:just )?(?:skip|forget|drop|scrap)|is out(?! of)|(?:is|are) ruled out
  wish: |
    we (?:\w+ )?(?:should|can|must|need|want|wanna|have to)|should (?:be|have)|has to|must be|let's
  proposal: |
    (?:we|you) (?:could|should|might)|(?:maybe|perhaps) we|what about|how about|what if|why (?:don't|not)|(?:i|we) (?:would )?(?:suggest|propose)|should we|shall we|let's|i'd (?:like to|say)
  condition: |
    if|unless|suppose|imagine|scenario|whether|in case|depend\w*|for example|for instance|whatever|when you
  leaning: ^i  # a point with these words needs the speaker or the context
  reservation: if|unless|probably|presumably|seems?|likely
  procedure: |
    discuss\w*|talk\w*|(?:a|to|'s|'ll) look|see|think(?:ing)? about|decide|presentations?|meeting|agenda|come back|move on|figure out|find out|a (?:break|minute|moment|second(?! \w)|chance|go)|in mind|into (?:account|consideration)|
    whiteboard|slides?|time to|go (?:through|over|back)|let's say|know|turns?
  reason: because|'cause|since|otherwise|that|what|which|why|how
  outcome: opted|aim for|must|will|won't|decided|agreed|chosen|chose|approved|rejected
  future: will|won't
  ahead: (?<=\w)'ll|will|won't|going to|gonna|aim\w*|plan\w*
  resolver: we(?:'\w+)?|let's
  commitment: |
    we(?:'ll| will| won't| must|(?:'re| are)(?: \w+)? (?:going|gonna|\w+ing))|we (?:\w+ )?(?:have|need|want|got) to|we (?:\w+ )?(?:need|want|wanna|gotta)|
    (?:it|that)(?:'s| is|'ll)(?: \w+)? (?:going to|gonna|be)|will (?:\w+ )?(?:be|have)|has to|must|definitely|requirements?|(?:they|management|the company) wants?
  afterthought: |
    (?<=\w),? (?:due to|because|in order to|which|so that)|(?<=[\w%)]),(?: (?:as|since|though|with|to(?= [a-z])|(?!including)[a-z]+ing))
  addition: |
    (?<=\w),? (?:but|and to|that|with|including|like|such as|while|despite|by [a-z]+ing)(?= )|(?<=\w), (?:and|so)(?= )
  next_task: |
    (?:(?<=, )|(?<=\bu[mh] ))and (?:\S+ ){0,5}?(?:you(?:'re| are) (?:gonna|going to)|you(?:'ll| will)|is (?:gonna|going to))
  loose_end: ^(?:it|this|that|they|these|he|she|there)(?! (?:is|are|was|were) (?:a|an|no|\d+)\b)
  order: |
    ^(?:(?:please|be|just|also|then|now|to|mostly|maybe|all|together|have to|try and|try to|make sure to) )*(?!be\b|have\b|the\b|not\b|you\b|an?\b)(?P<verb>[a-z]+)(?= )
  end_of_order: |
    (?<=\w),? (?:so|that's|because|'cause|but|i guess|i think|okay|right|please|and (?:then )?(?:i|you|we)\S*)|(?<=\w),(?! (?:(?!yeah|okay)\w+(?: \w+)?, ){0,4}(?:(?!yeah|okay)\w+ ){0,2}and \w)|(?<=\w),? (?:and(?: (?:for|then|the|our|also))* ?$|and the [a-z -]+ (?:is|will be|goes) (?:for|to) ?$|and you|which|during|in fact|like)
  unfinished: (?:an?|another|one|some|any) (?:\w+ )?\w+$
  restart: (?P<begun>(?!(?:an|in|on|to|be|for|the|as|at|re) )[a-z]{2,}) (?P=begun)[a-z]+
  loose_ending: |
    ^(?:go (?:back )?(?:and )?)?(?:check|ask|look)\.?$|^\w+ (?:together|a turn)$|(?:all kinds of |\w+ )things$|that's|^get (?:in|\w+ instructions)|^\w+ (?:\w+ )?(?:what|that|the point)|(?:the|a|an|of|on|in|to|and|for|with|about|is|what|how|whether|if)$|(?:on|in|to) (?:a|the) (?:\w+ )?(?:on|in)|^\w+ (?:is|i|we)|^\w+ (?:\w+ )?(?:that|these|this|it)(?: \w+)?\.?$
  resolution: |
    ^we (?:(?:have|also|already|all) )*(?:(?:decided|agreed) (?:not )?(?:to|that .* (?:is|are|was|were|will|would|should|must)|against|upon)|chose|
    (?:will|are|can)(?: not| be)? (?:us(?:e|ing)|go(?:ing)? (?:for|with)|stick(?:ing)?|skip|drop|scrap|target(?:ing)?|aim(?:ing)?|sell(?:ing)?|keep|include|make the))(?= )
  rambling: |
    (?:these|those) \w+$|(?<=\w )(?:we|i|you|it|that's|they|there)(?:'\w+)?(?<!that it)|(?:the|a|an|of|on|in|to|and|for|with|about|is|at|or)$|(?:the|a) (?:the|a)|yeah|something|anything|things?|so many|this our|\w+ing is|more than|certain|obviously|(?:the|a) (?:at|on|in)|(?P<again>\w{3,}) (?:\w+ )?(?P=again)|is out
  passed_on: ^(?:get|ask|have|tell) the (?:\w+ ){1,3}to
  poll: |
    are we (?:all )?(?:happy|agreed|okay|ok)|(?:do|can|shall) we (?:all )?agree|shall we|(?:yeah|okay|right)\?
  summing_up: ^(?:(?:okay|alright|right|yeah|good|excellent),? )*(?:so|then),? (?:we|let's)
  floated: i (?:like|think|guess|reckon)|should|can
  shared_view: ^we agreed that(?! .*\b(?:will|should|must)\b)
  we_decided: |
    ^we (?:decided|agreed|opted|chose|will)(?: (?:to|that|on|for))?
  request: (?:can|could|would|will) you|if you (?:could|can)|please|i(?:'d| would) like|i (?:want|need|'ll ask|will ask)|your (?:job|task)
  empty_note: |
    ^(?:consider|emphasize|explore|discuss)|^we(?:'ll| will) (?:consider|explore|think about)|^we (?:discussed(?! the (?:idea|possibility|option) of)|explored|reviewed|talked|will discuss|should consider|need to (?:decide|consider|prioritize))|^the meeting
  since: since|because|'cause
  housekeeping: |
    must be considered|presentations?|presents|instructions will|decisions? (?:\w+ ){0,6}(?:be|was) (?:made|taken)|(?:postpone|further|continue the) discussion|\d+ minutes (?:left|for)|lunch|break|next meeting (?:starts|will|is)|agenda|whiteboards?|(?:seven|five|\d+)[- ]point scale|rate the|ratings?|individual work|^the meeting|
    (?:has|have) been (?:decided|finalized)|(?:already )?decided\.?$|^we will (?:discuss|explore|review|continue|resume|present)|we've been
  assignment: |
    you(?: two| guys)?(?:'re| are) (?:going to|gonna) (?:be )?(?:work|do|look)(?:ing)?
  # A round of tasks: who is called, the words that lead to the task, and those after it.
  before_a_name: |
    (?:^|[,:]|(?<!\w)(?:and|so|then|okay|for|from|as|ask|like|want|is|are|that|if|meeting|now|maybe|fact))[ ]?(?:(?:the|our|you,?) )*$
  addressee: |
    (?:the )?(?:two|both) of you|you(?: two| guys| both| all)?(?!r|'ve| have(?! to)| know| see| can see| were| got| had)
  role: person|guy|people|executive|expert|specialist|manager|designer|department
  towards_a_task: |
    ^(?:,? ?(?:you(?: two| guys)?|he|she|they|i'd like|i want|i need|if|'ll|'re|'s|is|are|am|will|would|going to|gonna|ha(?:s|ve) to|needs? to|supposed to|to|can|could|should|be|gets?|with|
    try(?: to| and)?|just|also|maybe|then|now|mostly|probably|hopefully|both|all|yeah|well|so|of course|i guess|i think|go (?:away )?and|that's [a-z]+,)(?![a-z]))*,? ?
  obliged: |
    'll|will|going to|gonna|ha(?:s|ve) to|needs? to|to|should|gets?|if|can|could|with
  is: ^,? ?(?:is|are|'s|'re),? ?$
  subject: ^(?:the|some) |^(?:[a-z-]+ ){0,2}[a-z-]+(?:tion|ing|ments?)$
  bound: |
    'll|will|going to|gonna|ha(?:s|ve) to|needs? to|^ to|should|get to
  between_names: |
    ^(?:,? (?:and (?:the )?|if |i'd like |i want |i need )?)$
  for_whom: |
    (?P<what>the [a-z -]+?) (?:is|will be|goes) (?:for|to)[ ]$
  padding: |
    (?:actual|just|really|maybe|obviously|perhaps|(?:quite )?closely)(?= )|(?:of|for|on) (?:it|this|that)(?: one)?$|(?:as well|and stuff|or something|or whatever|and so on)$
  running_on: ", (?:which|it|so|but|we could)"
  yeah: |
    ^(?:okay\.|alright\.|yeah|yes|yep|sure|exactly|definitely|absolutely|of course)
  objection: |
    ^(?:(?:yeah|yes|okay|well|hmm),? )*(?:but|although|however|except)|^(?:well,? )?i(?: don't know|'m not (?:so )?sure)
  we: |
    we|our|let's
  undoing: |
    scrap (?:that|the)|change of plans?|chang\w+ (?:our|my|that|the) (?:minds?|decision|plan)|on second thoughts?|take that back|forget (?:that|the|what)|overturn\w*|is off|after all|correction
  pronoun: |
    ^(?:(?:so|and|but|then|well|okay|yeah|yes),? )*(?:it|that|this|they|these|those|he|she|which|because|'cause|or|otherwise|after that)(?! (?:was|is|has been) (?:agreed|decided))|
    (?:it|them|that|this|these|those|one|there|here)(?=[,.?!]|$| (?:in|on|for|with|as|up|out|like|a|the (?!\w)))|the (?:question|issue|point|matter) open|of (?:it|them|that)
  about_the_text: |
    (?:the|this) (?:last line|conversation|transcript|speakers?|text|outcome|subject|remark)|to-do
  about_the_notes: the notes
  unit: |
    percen|euro|dollar|pound|cent|day|week|month|year|hour|minut
  next_topic: |
    next (?:topic|item|point|presentation|question)|mov(?:e|ing) on|let's (?:turn|talk about)|(?:another|one more) (?:thing|topic)|over to
  leisure: |
    beach|family|wife|husband|kids|children|park|lake|cinema|movies?|mountains|garden|friends|party|stay(?:ed)? (?:at )?home|tea|cake
  handing_out: |
    next (?:meeting|steps?|time|stage|phase)|action items?|(?:your|individual|the) (?:actions|tasks|assignments?)|wrap (?:it |this |that )?up|to-?dos?|in the meantime|homework
  doing: |
    do(?:ing)?|mak(?:e|ing)|look(?:ing)?|think(?:ing)?|work(?:ing)?|design(?:ing)?|build(?:ing)?|produc(?:e|ing)|evaluat\w+|fill|concentrate|focus|specify|check|find|get (?:more|some)|com(?:e|ing) up|creat(?:e|ing)|develop(?:ing)?|defin(?:e|ing)|bring
  change: |
    from now on|starting|as of|no longer|will (?:be )?(?:clos|open|chang|mov|replac|end|start)\w*|new (?:rule|policy)
  conclusion: |
    conclu(?:de|des|sions?)|therefore|thus|in (?:summary|short)|(?:results|findings|this) (?:shows?|suggests?|means)|we (?:find|found|show)
  advice: |
    recommend\w*|should|ought to|advise\w*|we (?:propose|urge)
  limitation: |
    limitations?|future work|further (?:research|work|study)|remains? (?:open|unclear|unknown)|open question|(?:is|are) (?:unclear|unknown)|not yet known
  design: |
    we (?:chose|use|selected|opted)|(?:was|were) chosen|instead of|rather than|is based on|by design
  requirement: |
    must|shall|(?:is|are) required|requires?|needs? to|has to
  risk: |
    risks?|bugs?|fail(?:s|ed|ures?)?|crash\w*|known (?:issue|problem)s?|overheat\w*|unsafe|leaks?|malfunction\w*
  engineering: |
    \d+ ?(?:[kmg](?:b|hz)|ms|mm|v|ma|w|°c|bits?|bytes?)|api|protocol|interface|module|server|database|firmware|sensor|voltage|latency|driver
  warning: |
    ^(?:never|do not|don't|avoid|warning|caution)|be careful|make sure|watch out
  step: |
    ^(?:(?:first|then|next|now|finally|afterwards|after that|step \w+|\d+)[,.:]? )*(?:you )?
    (?:open|click|press|select|choose|enter|type|run|install|add|remove|insert|connect|turn|set|put|place|take|cut|mix|pour|heat|wait|save|copy|create|check|hold|pull|push|tighten|loosen|unplug|plug|fill|rinse|switch|download|start|restart)|
    ^(?:first|next|finally|step \w+)[,:]
  trouble: |
    if (?:\w+ ){1,5}(?:does not|doesn't|fails|won't|stays)|error message|troubleshoot\w*
month: january|february|march|april|may|june|july|august|september|october|november|december
