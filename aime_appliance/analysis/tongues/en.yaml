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
calendar: >
  monday tuesday wednesday thursday friday saturday sunday january february march april may june july august september
  october november december today tomorrow yesterday tonight
# Like dates, these must be in the evidence itself.
measures: percent euro dollar pound cent dozen half double twice hundred thousand million billion day week month year hour
signs: {"%": percent, "€": euro, "$": dollar, "£": pound}
trial: test testing check hello hear microphone mic recording working
cues:
  filler: u+[mh]+|e+rm?|m+-?h+m+|uh-huh|h?mm+
  negation: not|\w+n't|never|cannot|no(?= \w)|nobody|nothing|without|against|reject\w*|ruled? out
  settled: |
    (?<!be )decided|(?:the|our|final|a new) decision(?: is|:)|decision:|(?:we|they)(?:'ve| have| all|'re| are)* agreed?|
    (?:it's|it is|it was|that's|that is) (?:agreed|settled|final)|^agreed|we(?:'ll| will|'re going|'re gonna| are going)?(?: to)? (?:go|stick) with|
    we're going with|let's go with|(?:is|was|been|are) (?:approved|adopted|resolved)|we (?:approve|decide|chose)|we(?:'ve| have) (?:approved|chosen)|voted to
  claim: consensus|decided|decision|agreed|approved|adopted|chose|chosen|resolved
  resolve: we(?:'ll| will| won't|'re going| are going|'re not| are not)|let's
  intent: |
    let's|let us|we(?:'ll| will| shall| won't| must)|we(?:'re| are)(?: not| just| definitely)? (?:going|gonna|\w+ing)|we (?:have|need|got|want) to|
    we(?:'ve)? (?:gotta|wanna)|we (?:don't|do not) (?:need|want)|(?:it|that)(?:'s| is) (?:going to|gonna)|will (?:not )?(?:be|have)|has to|must|definitely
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
  own_task: i(?:'ll| will| shall|'m going to|'m gonna| am going to| have to| need to| must)|i can (?:do|take|send|handle|write|ask|check|get)|leave (?:it|that) (?:to|with) me
  your_task: |
    (?:can|could|would|will) you|please(?! (?:take|have|help|sit|go|come|feel|continue)\b)|you(?:'ll| will|'re going to|'re gonna| are going to| need to| have to)|i(?:'d like| want| need) you to|your (?:job|task)
  task: action items?|to-?dos?|(?:someone|somebody) (?:needs|has|should|must)|we (?:still )?(?:need|have) to|needs? to be|will be working|(?:is|are) (?:going to|gonna) (?:be )?work\w*
  named_task: (?:will|'ll|is going to|is gonna|is to|should|needs to|has to|takes|is responsible|owns)
  work: |
    send|write|prepare|check|call|draft|book|order|update|review|ask|contact|organi[sz]e|arrange|finish|fix|work\w*|look into|take care|handle|set up|follow up|schedule|e-?mail|test|find out|responsible
  deadline: by|until|before
  doer: |
    ^(?:[\w'-]+ ){1,3}?(?:will|is to|should|needs? to|is going to)(?! not| be\b)|^i(?:'ll|'m going to|'m gonna)(?! not| be\b)
  lead_in: |
    ^(?:(?:so|and|but|then|well|okay|ok|yeah|yes|right|alright|oh|now|i mean|you know),? )+
  common_noun: |
    ^\w{4,}(?:tion|ment|ness)s?$
  left_open: |
    open (?:question|issue|point)|(?:question|issue|point) (?:is|remains|stays) (?:still )?open|(?:not|n't) (?:yet )?(?:know|decided?|clear)(?: yet)? (?:whether|if)|to be decided
  amount: percent|per cent|euros?|dollars?|pounds?|\d+ ?[%€]|[$€£]\d+
  vague: i (?:think|guess|mean|thought|don't know)|you know|(?:kind|sort) of|whatever|stuff|or something
  in_meeting: |
    (?:i|we)(?:'ll| will|'m going to|'m gonna) (?:just |now |first |quickly )*(?:start|begin|show|say|talk|tell|explain|go (?:first|next|through|over|on|back)|draw|hand|open|skip|move on|be (?:quick|brief|honest))|
    (?:can|could) you (?:all )?(?:hear|see|repeat|go (?:back|to)|tell (?:us|me)|explain)|next slide|let's (?:start|begin|get started|move on|see|say|wrap|go on)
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
month: january|february|march|april|may|june|july|august|september|october|november|december
