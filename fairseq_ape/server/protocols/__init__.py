"""The APIs of other MT servers, which translators' tools already speak. None has room for a warning."""
