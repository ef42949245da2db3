"""The regulation's cycle, as pure rules over the book's records.

``ledger.work_out_ledger`` is the way in. It sorts entries by face (``naming``) and by time
(``ordering``), judges each on its own (``judging``, ``coverage``), and follows each face (``progress``)
through ``cycle.step``.
"""
