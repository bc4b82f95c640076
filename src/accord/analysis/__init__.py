"""What full information says about a domain."""
