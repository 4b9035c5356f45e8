"""The steps of sanitising that keep an article whole: plain text, pictures, footnotes and formulas."""
