"""What the buyer's acts do to a document. These need its reading, and none needs Qt."""
