"""`bayeslab verify`: proof that a lesson's tests judge answers rightly and leak nothing."""
