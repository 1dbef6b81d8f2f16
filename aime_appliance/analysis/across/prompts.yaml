system: You judge only by the text that you are given.
contradiction-system: Answer with one word.
claim: |-
  Text:
  {text}

  Claim: {claim}

  Going by the text alone, is the claim true, false, or not mentioned? Answer with one word: TRUE, FALSE or UNKNOWN.
# A small model tends to say yes to this, so it is asked only where code has seen a clash.
contradiction: |-
  A: {text}
  B: {claim}

  Does B contradict A? Answer YES or NO.
question: |-
  Text:
  {text}

  Question: {question}

  Answer in one short {language} sentence, in the words of the text. If the text does not give the answer, write NONE.
translation: |-
  Translate into {language}. Write only the translation.

  {text}
