"""Read answers as people type them. An answer is understood whole, or it is unreadable.

`words` and `arithmetic` cut the text into tokens, and `parsing` finds every way to parse them by
answer.lark. The rules of that grammar get their meanings in `values`, `tables`, `regions`, `cases`,
`rules` and `remarks`. `reader` insists on one meaning. Nothing here sees the right answer.
"""
