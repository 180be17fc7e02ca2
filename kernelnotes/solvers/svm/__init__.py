"""The quadratic program of every support vector machine, and how it is solved.

``problem`` states it, ``certificate`` judges any answer, and ``solve`` chooses among
the methods: ``smo``, ``small``, ``decomposition`` and ``interior_point``. A ``stack``
of problems goes first to ``many``, which uses ``lockstep`` and ``chunking``.
"""
