"""The method `sasa-frames`, built on the inputs, judges and transforms of `sasa`."""
