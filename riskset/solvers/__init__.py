"""Arrays in, arrays out. Each algorithm serves exact and float arrays alike.

`optimum.solve` is the way in for every criterion that allows randomising: it picks the method.

Notation, for every module here:

==============  ===================================================================================
m, n, k         the numbers of states, observations and actions
loss            m × k; ``regret`` is the loss less its state's least
likelihood      m × n
weights         any vector over the states, such as a prior
costs           k × n: what each action at each observation adds to the weighted risk
choice          a non-random rule: one action per observation
shares          the probabilities of a rule where it randomises
pair            an observation x with an action a, coded as x × k + a: one variable of the program
q, rows         the constraints of the program, one per linear function of the risk; see `goal`
prices          the program's dual variables, one per row
margin          a pair's reduced cost: how much more it costs than its observation's best
room            the rounding error that a float comparison allows; zero in rationals
stakes          the summed sizes of the terms in a float result, which set that error
==============  ===================================================================================
"""
