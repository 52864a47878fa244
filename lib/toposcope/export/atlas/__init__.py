"""The atlas: a static page, and the chunks of data that it loads as it needs them."""
