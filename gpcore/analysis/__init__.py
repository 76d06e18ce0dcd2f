"""A fitted model explains itself (chapter 13). It is only asked to predict, sample and leave out.

inputs    how to change one input of a run, and which runs could exist
folds     how runs are held out
check     is the model any good?
effects   which inputs matter, and how?
slices    what happens near one run?

Each result's `plot` is in gpcore/tasks/analysis_plots.py.
"""
