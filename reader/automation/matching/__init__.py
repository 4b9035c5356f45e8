"""The duplicate methods. They differ only in how they propose and confirm pairs."""
