import { z } from 'zod';

// Before any schema is built: zod would otherwise try `eval`, which the content policy reports.
z.config({ jitless: true });
