"""What pages draw with: charts, controls, number formats and sentences."""
