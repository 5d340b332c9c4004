"""What holds several files or tables: archives, folders, workbooks and published layouts."""
