"""undefgrind-report: merges the tool's JSON Lines reports, and compares them with a baseline.

The command line is the stable interface. These modules are not.

    records, merge    read the files into a model.Report
    store             keeps the findings' records on disk meanwhile
    notes             gives the sentences in which the tool explained a finding
    fingerprints      what a finding is called in other runs
    baseline          marks its findings as new, known or fixed
    terminal, sarif, junit, markdown, page
                      each has render(report), which yields its output in parts
"""
