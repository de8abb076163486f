"""Running the draft and the target model over a text to make its stall map."""
