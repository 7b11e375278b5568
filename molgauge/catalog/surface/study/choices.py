"""What the paper leaves open, and what is done here."""

CHOICES = {
    "Which radii, and which labels?": (
        "Bondi's, which give the 120 Å² that the paper quotes for a whole sphere. Labels come from molgauge's exact "
        "kernel, not ARVO."
    ),
    "How are the data split?": (
        "80/10/10 by whole groups of relatives, which is stricter than the paper's 95% identity. No seed changes it. "
        "Trainings are compared on the validation groups, and the test groups are scored once. Of ten sets of "
        "weights from along a training, the one with the least MAE plus error of a total on validation is kept."
    ),
    "What of ties in distance?": (
        "Distances within round-off tie. The larger atom goes first, and then the greater cosines; of several frames, "
        "the one with the greatest cosines is taken. So rigid motion and atom order still change nothing."
    ),
    "What of too few neighbours, or two in line?": (
        "The second axis comes from the nearest neighbour that is off the line; without one, the last two cosines are "
        "zero. Rows beyond the last neighbour are zero before standardising."
    ),
    "Is the atom's own radius an input?": (
        "Yes. The paper says that the prediction depends on the atom's own properties, though it lists none."
    ),
    "How is the network started, and what is its output?": (
        "Weights are normal, with deviation 4/√inputs after a sigmoid and 1/√inputs in the first layer. After a "
        "sigmoid each unit's weights sum to zero. The output is one more sigmoid, times 137 Å² for an atom or 400 Å² "
        "for a residue. Inputs are standardised by 100,000 training atoms."
    ),
    "What are p_single, p_sum and the L2 weight?": (
        "p_sum is the last learning rate over the current one, and so rises from 0.00003 to 1; p_single is 1 − p_sum. "
        "The sum's error is its absolute value, in Å². L2 is 1e-6 times the sum of the layers' squared weights."
    ),
    "What if there is no time for 100 epochs?": (
        "The schedule is compressed in proportion. A batch is drawn from about 100,000 atoms of random structures. "
        "Where the hardware has it, the four widest layers train in bfloat16, but for the last 6%. Scores and "
        "timings are in float32."
    ),
    "What does the Cα model see?": (
        "Its own type, and the 56 nearest Cα within 18 Å, each with a carbon's radius. Dropout is 0.02."
    ),
    "Which residues are hydrophobic?": (
        "Ala, Cys, Ile, Leu, Met, Phe, Pro, Trp and Val. The paper's means imply that 45% of residues are."
    ),
    "How are chains unfolded?": (
        "Not by heat: half or all of a test chain is regrown with a coil's backbone torsions, without clashes."
    ),
    "What stands in for ARVO, and for the three tools?": (
        "Voronota-LT, an exact program in C++; and FreeSASA, Biotite and MDTraj, at their default resolutions."
    ),
    "How closely must a figure match?": (
        "Within 10%, or 30% for those that the radii or the protocol move most. An error may also be smaller. The Cα "
        "model's figure is lost, and is taken as ten times 0.26%. An interval is 95%, from resampling the test groups."
    ),
}
