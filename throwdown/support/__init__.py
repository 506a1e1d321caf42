"""What every layer needs: errors, files, seeds, and specs such as `name:key=value`."""
