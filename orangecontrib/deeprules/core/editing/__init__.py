"""Changing a decision list at one node of its outline, and what each change would gain.

Every edit gives new rules, whose shares and counts are still those of the old.
"""
