"""The model that judges whether passages support their claims."""
