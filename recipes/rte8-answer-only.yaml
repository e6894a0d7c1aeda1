description: rte8 with T as the answer alone, where the paper puts the question before it.
extends: rte8
text: answer
