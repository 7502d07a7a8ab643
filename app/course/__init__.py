"""This package teaches. It has the lessons, the tutor, the quiz and the glossary."""
