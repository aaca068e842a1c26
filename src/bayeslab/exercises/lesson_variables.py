"""The variables that each lesson's demos set. An answer may not read them."""

LESSON_VARIABLES = {
    "lesson01": """
        action_costs actions belief beliefs choice colour_table colours flowers health_prior
        histories history mix_prior mixes positive result_table results rng scores seen sick
    """,
    "lesson02": """
        counts curves errors estimates found grid height heights n our_flips readings rng runs
        sizes ten truth
    """,
    "lesson03": """
        X X_fit X_held X_test X_train accuracies agreement c cross_validated flower
        flower_posterior iris log_densities mine name on_petals petal_length petals probability
        reference scores seed species summary y y_fit y_held y_test y_train
    """,
    "lesson04": """
        FULL_DATA X_test X_toy X_train agreement all_days alpha alphas codes data_name day
        days_agreed encoder errors joint known labels log_ham log_spam message my_filter my_tennis
        my_verdicts p_spam p_truth pipeline play played prior_log_odds shares spam_filter tennis
        texts texts_test texts_train today toy_alphas toy_spam unseen vectoriser vetoed weather
        weights words y_test y_toy y_train
    """,
    "lesson05": """
        A B X X_test X_train accuracy_by_k agreement agrees averaged best_k curse d distances
        draws errors final_accuracy folds iris iris_test iris_train iris_validated k ks labels
        mine model models moons name new old one_split padded records reference rng scaling scores
        seed shares species_test species_train tables train_and_test truth validation way ways
        wine y y_test y_train
    """,
    "lesson06": """
        X X_moons X_new agreement anywhere arch bandwidth_errors bayes_errors curves error flower
        grid iris kde kinds lda mine models n naive name neighbours own_class own_logs petals
        posteriors qda records reference rivals same_answers seed species step test_errors
        their_logs ticks wrong y y_moons y_new
    """,
    "lesson07": """
        X X_fit X_held X_test b bayes_errors conditional copied correlation covariance draw
        estimates evidence filled fit_all fitted forecasts gaps guesses holed iris joint labels
        logistic luck model n naive name odd_flower once outcome perimeter petals points pooled
        posterior posteriors radius rate records reference rivals rng runs sampled_petals
        sampled_species seed slope_b slope_w species sure trials tumours verdicts w with_gaps
        wrong y y_fit y_held y_test
    """,
    "lesson08": """
        FULL_DATA X X_test X_train accuracy agreement bernoulli bernoulli_scores blank_misleads
        central data_name five fives floor_accuracy floored floors gaussian ink_misleads ink_test
        ink_train lead matrices means mine misread models my_digits predictions results samples
        sds templates truth winner worst wrong y y_test y_train
    """,
}
