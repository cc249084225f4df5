"""EE-GCN and A-MDL-EEGCN: trigger detectors over a dependency parse."""
