"""The learnt choice among repairs: its features, its trees and their training."""
