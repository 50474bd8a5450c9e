"""What the default ranker blends: item similarity, user factors, item bias and earlier editions."""
