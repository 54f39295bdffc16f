"""What several labs share: the menu of truths, the plots of losses, the table of one variable, and the like."""
