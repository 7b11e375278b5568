from molgauge.asv import suites

globals().update(suites())
